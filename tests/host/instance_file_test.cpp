#include "rung/host/instance_file.hpp"

#include "rung/host/csv.hpp"
#include "rung/host/error.hpp"
#include "support/numbers.hpp"

using namespace rung;
using namespace rung::test;

namespace {

constexpr Box<2> kBounds{{-4.0F, 0.0F}, {4.0F, 2000.0F}};

Floats read(const std::string& text) {
  return host::parse_instances("a.csv", text, kBounds.space(), {"gate_centre", "width"});
}

}  // namespace

TEST_CASE("files as people save them read like a clean one", "[files]") {
  const std::string text = GENERATE(
      "-1.5,2\n0.25,1000\n", "-1.5,2\n0.25,1000", "a,b\r\n-1.5,2\r\n0.25,1000\r\n",
      "-1.5,2\r0.25,1000\r", "\xEF\xBB\xBF-1.5,2\n0.25,1000\n",
      "\xEF\xBB\xBF\"ID\",a,b\n7,-1.5,2\n8,0.25,1000\n", "id;a;b\nx;-1,5;2\ny;0,25;1000\n",
      "-1,5\t2\n0,25\t1000\n", "\"-1,5\",\"2\"\n\"0,25\",\"1000\"\n",
      "  -1.5 ,  2 \n\n,,\n 0.25, \"1000\",,\n", "-1.5   2\n0.25 1000\n",
      "Gates, as measured\n\nGate Centre,Width\n-1.5,2\n0.25,1000\n",
      "WIDTH,note,gate-centre\n2,\"a, \"\"b\"\"\nc\",-1.5\n1000,,0.25\n",
      ",a,b\n0,-1.5,2\n1,0.25,1000\n", ",0,1\n0,-1.5,2\n1,0.25,1000\n",
      "Unnamed: 0,ID,a,b\n0,5,-1.5,2\n1,6,0.25,1000\n", "-15E-1,+2.\n.25,1e+03\n",
      "sep=;\na;b\n-1.5;2\n0.25;1000\n", "# 2 gates\n-1.5,2\n# another\n0.25,1000\n",
      "# width,gate_centre\n2,-1.5\n1000,0.25\n", "# width gate_centre\n2 -1.5\n1000 0.25\n",
      "Width (mm),Gate centre [m]\n2,-1.5\n1000,0.25\n", "Width,GateCentre\n2,-1.5\n1000,0.25\n",
      "a,b\n-1.5,2\na,b\n0.25,1000\n",
      "\xE2\x88\x92"
      "1.5,2\xC2\xA0\n0.25,1000\n");
  INFO(text);
  REQUIRE(read(text) == Floats{-1.5F, 2.0F, 0.25F, 1000.0F});
}

TEST_CASE("a value that rounding put outside its bound is taken as the bound", "[files]") {
  REQUIRE(read("4.0001,-0.00002\n") == Floats{4.0F, 0.0F});
  REQUIRE_THROWS_WITH(read("4.001,0\n"), "a.csv, line 1: gate_centre is 4.001, outside -4 to 4");
}

TEST_CASE("a bad or ambiguous file is refused with its line and cause", "[files]") {
  REQUIRE_THROWS_WITH(read("a,b\n"), "a.csv holds no instances");
  REQUIRE_THROWS_WITH(read("1,2\r\n\r\n4.5,2\r\n"),
                      "a.csv, line 3: gate_centre is 4.5, outside -4 to 4");
  REQUIRE_THROWS_WITH(read("1x,2y\n1,2\n"),
                      "a.csv, line 1: gate_centre is '1x', which is not a number");
  REQUIRE_THROWS_WITH(read("nan,inf\n1,2\n"),
                      "a.csv, line 1: gate_centre is 'nan', which is NaN, infinite or huge");
  REQUIRE_THROWS_WITH(read("1,2\n1,2\n3\n"), "a.csv, line 3: width is missing");
  REQUIRE_THROWS_WITH(read("1,2\n\"1,2\n"), "a.csv, line 2: a quote is never closed");
  REQUIRE_THROWS_WITH(
      read("1,5;2\n1;1.000\n"),
      "a.csv, line 2: width is '1.000', but earlier numbers mark decimals with ','");
  REQUIRE_THROWS_WITH(read("1,\"1,000\"\n"),
                      "a.csv, line 1: width is '1,000', whose comma could mark decimals or "
                      "thousands: write it with a decimal point");
  REQUIRE_THROWS_WITH(read(std::string("\xFF\xFE"
                                       "1\0,\0",
                                       6)),
                      "a.csv is not UTF-8 text: save it as \"CSV UTF-8\"");
  for (const char* text :
       {"1,2,3\n", "0,1\n2,3\n", "width,b\n1,2\n", "width_mm,centre\n1,2\n", "# width,b\n1,2\n",
        "n/a,n/a\n1,2\n", "about 1.5,x\n1,2\n", "1,2\n#DIV/0!,2\n", "ID,a,b\n1,1,2\nTotal,1,2\n"})
    REQUIRE_THROWS_AS(read(text), host::Error);
}

TEST_CASE("the limits on instances and columns are enforced", "[files][long]") {
  std::string text;
  for (int row = 0; row < kMaxTasks; ++row) text += "1,2\n";
  REQUIRE(read(text).size() == 2 * kMaxTasks);
  REQUIRE_THROWS_WITH(read(text + "1,2\n"),
                      "a.csv, line 1000001: there are more than 1,000,000 instances");
  REQUIRE_THROWS_WITH(read(std::string(5000, ',')), "a.csv, line 1: it has more than 1024 columns");
}

TEST_CASE("random text gives instances within the bounds, or an error", "[files]") {
  const std::vector<std::string> pieces{"1",  "-2", ".5", ",", ",",  ";",  "\t", "\n",
                                        "\n", "\r", "\"", " ", "e9", "id", "#",  "\xEF\xBB\xBF"};
  Rng rng(1);
  int accepted = 0;
  for (int attempt = 0; attempt < 5000; ++attempt) {
    std::string text;
    for (int left = rng.below(12); left > 0; --left)
      text += pieces[rng.below(static_cast<int>(pieces.size()))];
    try {
      const Floats contexts = read(text);
      REQUIRE(kBounds.space().contains(Task::at(contexts)));
      ++accepted;
    } catch (const host::Error& error) {
      REQUIRE(std::string(error.what()).rfind("a.csv", 0) == 0);
    }
  }
  REQUIRE(accepted > 5);
}

TEST_CASE("text in a CSV stays text", "[files]") {
  REQUIRE(host::csv_text("a,\"b\"") == "\"a,\"\"b\"\"\"");
  REQUIRE(host::csv_text("=SUM(A1)") == "\"'=SUM(A1)\"");
}
