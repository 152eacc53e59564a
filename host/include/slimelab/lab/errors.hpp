// The ways in which a call to a Lab can end early.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "slimelab/lab/message.hpp"

#pragma GCC visibility push(default)
namespace slimelab {

class Result;

/// A setting or a file cannot be used. The message names it, and the cause.
class BadInput : public std::runtime_error {
 public:
  explicit BadInput(Message message) : std::runtime_error(message.text()) {
    message.level = Message::Level::kError;
    message_ = std::make_shared<const Message>(std::move(message));
  }
  BadInput(const std::string& cause, const std::string& remedy)
      : BadInput(Message(cause, remedy)) {}

  /// what() in its parts: the key at fault, the cause and the remedy.
  const Message& message() const { return *message_; }

 private:
  std::shared_ptr<const Message> message_;
};

/// A scanner crashed, hung or was wrong, or none could answer.
class ScannerFailed : public std::runtime_error {
 public:
  ScannerFailed(const std::string& message, std::shared_ptr<const Result> result)
      : std::runtime_error(message), result_(std::move(result)) {}

  /// What the other scanners found, and the record of them all.
  const Result& result() const { return *result_; }

 private:
  std::shared_ptr<const Result> result_;
};

/// The search has its answer, but an export or its run folder could not be written.
class WriteFailed : public std::runtime_error {
 public:
  WriteFailed(const std::string& message, std::shared_ptr<const Result> result)
      : std::runtime_error(message), result_(std::move(result)) {}

  const Result& result() const { return *result_; }

 private:
  std::shared_ptr<const Result> result_;
};

/// Context::stop_requested returned true.
class Interrupted : public std::runtime_error {
 public:
  explicit Interrupted(std::shared_ptr<const Result> partial = nullptr)
      : std::runtime_error("interrupted"), partial_(std::move(partial)) {}

  /// What a search had found until then, or null.
  const Result* partial() const { return partial_.get(); }

 private:
  std::shared_ptr<const Result> partial_;
};

}  // namespace slimelab
#pragma GCC visibility pop
