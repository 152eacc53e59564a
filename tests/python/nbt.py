"""NBT and Litematica's files, from their descriptions. This shares no code with slimelab."""

import gzip
import io
import struct

NUMBERS = {1: "b", 2: "h", 3: "i", 4: "q", 5: "f", 6: "d"}
ARRAYS = {7: "b", 11: "i", 12: "q"}


class Long(int):
    pass


def read(data):
    stream = io.BytesIO(gzip.decompress(data))

    def take(form):
        return struct.unpack(">" + form, stream.read(struct.calcsize(">" + form)))

    def value(kind):
        if kind in NUMBERS:
            return (Long if kind == 4 else float if kind > 4 else int)(*take(NUMBERS[kind]))
        if kind in ARRAYS:
            return take(f"{take('i')[0]}{ARRAYS[kind]}")
        if kind == 8:
            spelt = stream.read(*take("H"))
            assert max(spelt, default=0) < 0xF0, "Java has no characters of four bytes"
            halves = spelt.decode("utf-8", "surrogatepass")
            return halves.encode("utf-16", "surrogatepass").decode("utf-16")
        if kind == 9:
            inner, count = take("bi")
            return [value(inner) for _ in range(count)]
        assert kind == 10
        compound = {}
        while inner := take("b")[0]:
            name = value(8)
            compound[name] = value(inner)
        return compound

    assert take("b") == (10,)
    value(8)
    root = value(10)
    assert not stream.read()
    return root


def write(root):
    """A tuple is an array of ints."""
    kinds = {int: 3, Long: 4, float: 6, str: 8, list: 9, dict: 10, tuple: 11}

    def value(item):
        kind = kinds[type(item)]
        if kind in NUMBERS:
            return struct.pack(">" + NUMBERS[kind], item)
        if kind == 8:
            return struct.pack(">H", len(item.encode())) + item.encode()
        if kind == 10:
            return b"".join(named(*pair) for pair in item.items()) + b"\0"
        start = bytes([kinds[type(item[0])]]) if kind == 9 else b""
        return start + value(len(item)) + b"".join(map(value, item))

    def named(name, item):
        return bytes([kinds[type(item)]]) + value(name) + value(item)

    return gzip.compress(named("", root))


def schematic_blocks(root):
    """All but air, by their place from the origin."""
    blocks = {}
    for region in root["Regions"].values():
        size = [region["Size"][axis] for axis in "xyz"]
        x0, y0, z0 = (
            region["Position"][axis] + min(length + 1, 0)
            for axis, length in zip("xyz", size, strict=True)
        )
        width, height, depth = map(abs, size)
        names = [state["Name"] for state in region["BlockStatePalette"]]
        bits = max(2, (len(names) - 1).bit_length())
        assert names[0] == "minecraft:air"
        assert len(region["BlockStates"]) == -(-width * height * depth * bits // 64)
        digits = "".join(format(long % 2**64, "064b")[::-1] for long in region["BlockStates"])
        at = digits.find("1")
        while at >= 0:
            index = at // bits
            state = int(digits[index * bits : (index + 1) * bits][::-1], 2)
            place = x0 + index % width, y0 + index // width // depth, z0 + index // width % depth
            blocks[place] = names[state]
            at = digits.find("1", (index + 1) * bits)
    return blocks
