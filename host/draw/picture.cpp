#include "draw/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_easy_font.h>
#include <stb/stb_image_write.h>

namespace slimelab::host {
namespace {

std::string svg_of(const Box& b) {
  return fmt::format(R"(<rect x="{:g}" y="{:g}" width="{:g}" height="{:g}" fill="#{:06x}"/>)", b.x,
                     b.y, b.width, b.height, b.colour);
}

std::string svg_of(const Stroke& s) {
  return fmt::format(
      R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="#{:06x}" stroke-width="{:g}"/>)", s.x1,
      s.y1, s.x2, s.y2, s.colour, s.width);
}

std::string svg_of(const Ring& r) {
  return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.2f}" fill="none" stroke="#{:06x}" )"
                     R"(stroke-width="{:.2f}"/>)",
                     r.x, r.y, (r.inner + r.outer) / 2, r.colour, r.outer - r.inner);
}

std::string svg_of(const Label& label) {
  constexpr std::array kAnchors = {"start", "middle", "end"};
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", label.x,
                     label.y + 4, kAnchors[label.anchor], escaped(label.text));
}

class Raster {
 public:
  static constexpr int kScale = 2;

  Raster(double width, double height)
      : width_(static_cast<int>(width) * kScale),
        height_(static_cast<int>(height) * kScale),
        pixels_(size_t{3} * width_ * height_, 0xFF) {}

  void operator()(const Box& box) {
    paint(box, [](double, double) { return true; });
  }

  void operator()(const Stroke& s) {
    const double length = std::max(std::hypot(s.x2 - s.x1, s.y2 - s.y1), 1.0);
    for (int step = 0; step <= length * kScale; ++step) {
      const double along = step / (length * kScale);
      (*this)(Box{std::lerp(s.x1, s.x2, along) - s.width / 2,
                  std::lerp(s.y1, s.y2, along) - s.width / 2, s.width, s.width, s.colour});
    }
  }

  void operator()(const Ring& r) {
    paint({r.x - r.outer, r.y - r.outer, 2 * r.outer, 2 * r.outer, r.colour},
          [&](double x, double y) {
            const double distance = std::hypot(x - r.x, y - r.y);
            return distance >= r.inner && distance <= r.outer;
          });
  }

  void operator()(Label label) {
    struct Vertex {
      float x, y, z;
      uint32_t colour;
    };
    std::ranges::replace_if(
        label.text, [](char c) { return c < ' ' || c > '~'; }, '?');
    std::vector<std::array<Vertex, 4>> quads(16 * label.text.size());
    const double left =
        label.x - stb_easy_font_width(label.text.data()) * (static_cast<int>(label.anchor) / 2.0);
    quads.resize(stb_easy_font_print(std::round(left), std::round(label.y - 4), label.text.data(),
                                     nullptr, quads.data(),
                                     static_cast<int>(quads.size() * sizeof quads[0])));
    for (const auto& q : quads) {
      (*this)(Box{q[0].x, q[0].y, q[2].x - q[0].x, q[2].y - q[0].y, colour::kInk});
    }
  }

  std::string png() const {
    std::string bytes;
    const auto append = [](void* to, void* data, int size) {
      static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
    };
    stbi_write_png_to_func(append, &bytes, width_, height_, 3, pixels_.data(), 0);
    return bytes;
  }

 private:
  template <class Inside>
  void paint(const Box& box, Inside inside) {
    const auto pixel = [](double at, int size) {
      return std::clamp<int64_t>(std::llround(at * kScale), 0, size);
    };
    for (int64_t y = pixel(box.y, height_); y < pixel(box.y + box.height, height_); ++y) {
      for (int64_t x = pixel(box.x, width_); x < pixel(box.x + box.width, width_); ++x) {
        if (!inside((x + 0.5) / kScale, (y + 0.5) / kScale)) continue;
        for (int c = 0; c < 3; ++c) pixels_[(y * width_ + x) * 3 + c] = box.colour >> (16 - 8 * c);
      }
    }
  }

  int width_, height_;
  std::vector<uint8_t> pixels_;
};

}  // namespace

int64_t round_step(double least) {
  for (int64_t power = 1;; power *= 10) {
    for (const int64_t step : {power, 2 * power, 5 * power}) {
      if (step >= least) return step;
    }
  }
}

std::string escaped(const std::string& text) {
  std::string safe = replaced(printable(text), "&", "&amp;");
  return replaced(replaced(replaced(safe, "<", "&lt;"), ">", "&gt;"), "\"", "&quot;");
}

std::string Picture::svg() const {
  std::string text = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:g} {1:g}" width="{0:g}" )"
      R"(height="{1:g}" role="img" font-family="sans-serif" font-size="11" fill="#{2:06x}">)"
      "<title>{3}</title>{4}",
      width, height, colour::kInk, escaped(one_line(title)),
      svg_of(Box{0, 0, width, height, colour::kPaper}));
  for (const auto& shape : shapes) text += std::visit([](auto& s) { return svg_of(s); }, shape);
  return text + "</svg>\n";
}

std::string Picture::png() const {
  Raster raster(width, height);
  for (const auto& shape : shapes) std::visit(raster, shape);
  return raster.png();
}

}  // namespace slimelab::host
