#include "stand_in.hpp"
#include "wire.hpp"

wire::Json fit(const std::string& operation, const wire::Json& input) {
  wire::Table rows = wire::table(input, "X");
  stand_in::Found found = {rows, {0}};
  if (operation == "kmeans") {
    found = stand_in::kmeans(rows, wire::integer(input, "n_clusters"));
  } else if (operation == "mean_shift") {
    found = stand_in::mean_shift(rows, wire::number(input, "bandwidth"));
  } else if (operation == "kernel_mean_shift") {
    found = stand_in::kernel_mean_shift(rows, wire::number(input, "bandwidth"));
  } else if (operation == "crash") {
    rows.at(9).clear();
  } else {
    std::puts("noise");
  }
  return {{"centers", found.centers}, {"labels", found.labels}};
}

int main() {
  wire::Json h = wire::Json::array({"bandwidth"}), k = wire::Json::array({"n_clusters"});
  wire::Json operations = {{"kmeans", k}, {"mean_shift", h}, {"kernel_mean_shift", h}};
  wire::Json hello = {{"name", "trial"}, {"version", "0"}, {"operations", operations}};
  wire::serve<std::invalid_argument>(hello, fit);
}
