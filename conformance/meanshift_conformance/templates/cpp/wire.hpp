// meanshift-spec's protocol, for any adapter in C++. It validates nothing.
#pragma once

#include <cmath>
#include <cstdio>
#include <iostream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace wire {

using Json = nlohmann::json;
using Table = std::vector<std::vector<double>>;

// Throw this for a request that the library has no way to take.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One number that the library needs. A request without it is unsupported.
inline double number(const Json& input, const std::string& key) {
  if (!input.contains(key) || !input[key].is_number()) {
    throw Unsupported("it needs one number as " + key);
  }
  return input[key].get<double>();
}

inline long long integer(const Json& input, const std::string& key) {
  return static_cast<long long>(number(input, key));  // those on the wire are below 2^53
}

inline Table table(const Json& input, const std::string& key) { return input.at(key).get<Table>(); }

// A float is a string on the wire when it is not finite.
inline void read_floats(Json& value) {
  if (value.is_structured()) {
    for (Json& item : value) read_floats(item);
  } else if (value.is_string() && (value == "NaN" || value == "Infinity" || value == "-Infinity")) {
    value = std::stod(value.get<std::string>());
  }
}

inline void spell_floats(Json& value) {
  if (value.is_structured()) {
    for (Json& item : value) spell_floats(item);
  } else if (value.is_number_float() && !std::isfinite(value.get<double>())) {
    double x = value.get<double>();
    value = std::isnan(x) ? "NaN" : x > 0 ? "Infinity" : "-Infinity";
  }
}

template <class Refusal, class Run>
Json answer(Json& request, Run& run) {
  try {
    read_floats(request["input"]);
    Json output = run(request["op"].get<std::string>(), request["input"]);
    spell_floats(output);
    return {{"output", output}};
  } catch (const Unsupported& error) {
    return {{"error", "unsupported"}, {"message", error.what()}};
  } catch (const Refusal& error) {
    return {{"error", "refused"}, {"message", error.what()}};
  } catch (const std::exception& error) {
    return {{"error", "internal"}, {"message", error.what()}};
  }
}

// Answers requests until standard input ends. `run` takes an operation's name and its input.
// `Refusal` is what the library throws on purpose, and any other exception is a crash.
template <class Refusal, class Run>
void serve(const Json& hello, Run run) {
  // Standard output is for replies alone, so what the library prints goes to standard error.
  std::FILE* replies = fdopen(dup(1), "w");
  dup2(2, 1);
  for (std::string line; std::getline(std::cin, line);) {
    Json request = Json::parse(line);
    Json reply = {{"protocol", 1}, {"spec", "1.2"}};
    if (request["op"] == "hello") {
      reply.update(hello);
    } else {
      reply = answer<Refusal>(request, run);
    }
    reply["id"] = request["id"];
    std::fflush(stdout);
    std::fprintf(replies, "%s\n", reply.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
    std::fflush(replies);
  }
}

}  // namespace wire
