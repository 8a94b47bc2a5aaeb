#include "io/graph_file.hpp"

#include "support/dense_mixing.hpp"
#include "support/testing.hpp"

namespace dunlin::test {
namespace {

MixingSchedule from_text(std::string_view text, std::string_view rule = "auto",
                         bool directed = false) {
  return schedule_of(parse_graph(text, "g"), rule, directed);
}

std::string refusal_of(std::string_view text, std::string_view rule = "auto") {
  return message_of([&] { from_text(text, rule); });
}

TEST(GraphFile, EverySpellingOfAPathGivesThatPath) {
  const std::vector<std::string> paths_of_four{
      "0 1\n1 2\n2 3",
      "# a path\r\n1\t2\r\n2\t1\r\n2\t30\r\n30\t400\r\n400\t400\r\n\r\n",
      "\xef\xbb\xbfMy graph\nfrom;to\n;\n0;1\n1;2\n2;3\n",
      "0 1 {'weight': 4}\n1 2 {}\n2 3 {'colour': 'a b', 'weight': 0.5}\n",
      "4 3\n0 1\n1 2\n2 3",
      "4 3\n1 2\n2 3\n3 4",
      "4 3\n0 1 2\n1 2 2\n2 3 2",
      "4 4 3\n1 2\n2 3\n3 4",
      "```\nsep=;\nann;bob\nBOB;cyd\ncyd;dee\n```",
      "0 1 1\n1 2 1\n2 3 1\n",
      ",Source,Target,Type,Weight\n0,1,2,Undirected,1.0\n1,2,3,Undirected,2\n2,3,4,Undirected,1\n",
      "from,to,weight,note\n0,1,1,a\n1,2,1,b\n2,3,1,c\n3,2,1,d",
      "node1 node2\nnode2 node3\nnode3 node4",
      "node0 node1\nnode1 node2\nnode2 node3",
      "hub 3\n3 2\n2 1",
      ",u,v\n0,0,1\n1,1,2\n2,2,3",
      "0 1 {'weight': np.float64(0.3)}\n1 2 {}\n2 3 {}",
      "(0, 1)\n(1, 2)\n(2.0, 3)",
      "node9 node10 # rack A\nnode10 node11\nnode2 node9\n",
      "\"a b\",\"c d\"\r\"c d\",e\re,f\r",
      "0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n",
      "0,1,2,3\n0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n",
      ",w,x,y,z\nw,0,1,0,0\nx,1,0,1,0\ny,0,1,0,1\nz,0,0,1,0\n",
      "%%MatrixMarket matrix coordinate pattern symmetric\n% note\n4 4 3\n2 1\n3 2\n4 3\n",
      "%%MatrixMarket matrix array real symmetric\n4 4\n0\n1\n0\n0\n0\n1\n0\n0\n1\n0\n"};
  for (const std::string& text : paths_of_four) {
    const Eigen::MatrixXd w = dense_round(from_text(text), 0);
    EXPECT_TRUE(w.rows() == 4 && w.isApprox(dense_mixing("path", 4))) << text;
  }
  for (const char* text : {"0 1\n1 2", "0 1 0\n1 0 1\n0 1 0", "0 2 0\n2 0 5\n0 5 0"}) {
    const Eigen::MatrixXd w = dense_round(from_text(text), 0);
    EXPECT_TRUE(w.rows() == 3 && w.isApprox(dense_mixing("path", 3))) << text;
  }
}

TEST(GraphFile, AMixingMatrixIsTakenAsItIs) {
  for (const char* text :
       {"0.75 0.25 0\n0.25 0.5 0.25\n0 0.25 0.75\n", "W\n0,75;0,25;0\n0,25;0,5;0,25\n0;0,25;0,75",
        "3/4,1/4,0\n1/4,1/2,1/4\n0,1/4,3/4", "0,75 0,25 0\n0,25 0,5 0,25\n0 0,25 0,75",
        "0 0 0.75\n0 1 0.25\n1 1 0.5\n1 2 0.25\n2 2 0.75"}) {
    EXPECT_THAT(from_text(text).neighbourhood(1, 0).weights, ElementsAre(0.25, 0.25)) << text;
    EXPECT_THAT(from_text(text, "metropolis").neighbourhood(0, 0).weights, ElementsAre(1.0 / 3));
  }
  EXPECT_THAT(from_text("5 6 0.25\n6 7 0.5", "file").neighbourhood(1, 0).weights,
              ElementsAre(0.25, 0.5));
  EXPECT_EQ(from_text("0.333 0.333 0.333\n0.333 0.333 0.333\n0.333 0.333 0.333").kind(),
            Stochastic::symmetric);
  const Neighbourhood row = from_text("0.5 0.2\n0.5 0.8", "auto", true).neighbourhood(0, 0);
  EXPECT_THAT(row.weights, ElementsAre(0.2));
  EXPECT_DOUBLE_EQ(row.row_sum, 0.7);
}

TEST(GraphFile, ARefusalNamesTheEntryOrTheLine) {
  EXPECT_THAT(refusal_of("0.5 0.2\n0.5 0.8"),
              AllOf(HasSubstr("not symmetric"), HasSubstr("W(1, 0) = 0.5 (line 2)"),
                    HasSubstr("W(0, 1) = 0.2")));
  EXPECT_THAT(refusal_of("0.5 0.5 0\n0.5 0.25 0.25\n0 0.25 0.7"), HasSubstr("row 2 sums to 0.95"));
  EXPECT_THAT(refusal_of("1.5 -0.5\n-0.5 1.5", "file"),
              HasSubstr("W(0, 1) = -0.5 (line 1) is negative"));
  EXPECT_THAT(refusal_of("0 0.5 0.5\n0.5 0 0.5\n0.5 0.5 0"), HasSubstr("W(0, 0) = 0"));
  EXPECT_THAT(refusal_of("0 1 0.2\n1 2 0.2\n0 1 0.3\n2 3 0.1", "file"),
              HasSubstr("contradicts line 1"));
  EXPECT_THAT(refusal_of("0 1\n1 2", "file"), HasSubstr("only edges"));
  EXPECT_THAT(refusal_of("0 1\n1 2 3 4\n2 3"), HasSubstr("line 2"));
  EXPECT_THAT(refusal_of("0 1 0 0\n1 0 1 0\n0 1 0 1"), HasSubstr("neither a square matrix"));
  EXPECT_THAT(refusal_of("0.5 0.5 0\n0.5 0.25 0.25"), HasSubstr("not a square matrix"));
  EXPECT_THAT(refusal_of("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n"),
              HasSubstr("should have 2 entries"));
  EXPECT_THAT(refusal_of("%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 4\n"),
              HasSubstr("line 3: 4 is not a node"));
  EXPECT_THAT(refusal_of("%%MatrixMarket matrix coordinate pattern general\n9e9 9e9 0\n"),
              HasSubstr("from 1 to 100000"));
  EXPECT_THAT(refusal_of("4 3\n3 2\n2 1\n1 4"), HasSubstr("line 1 may be an edge, or count"));
  EXPECT_THAT(refusal_of("0,1\n#N/A,2\n2,3"), HasSubstr("line 2: a node is missing"));
  EXPECT_THAT(refusal_of("# nothing\n"), HasSubstr("no edges"));
}

TEST(GraphFile, AMatrixIsDirectedByItsPatternAndAListByTheOption) {
  const MixingSchedule cycle = from_text("0 1 0\n0 0 1\n1 0 0");
  EXPECT_EQ(cycle.rule(), "out-degree");
  EXPECT_THAT(cycle.neighbourhood(0, 0).destinations, ElementsAre(1));
  EXPECT_TRUE(from_text("0 1\n1 2").topology().support.connected());
  EXPECT_THAT(from_text("0 1\n1 2", "auto", true).topology().support.gap(), ElementsAre(1, 0));
}

TEST(GraphFile, NoTextEndsInAnythingButAGraphOrARefusal) {
  const std::vector<std::string> words{"0",  "1", "2", "0.5", "-1",  "a",  "to", "from",
                                       " ",  " ", ",", ";",   "\t",  "\n", "\n", "\n",
                                       "\"", "{", "#", "()",  "nan", "1/0"};
  Random random = seeded(1);
  int graphs = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text = trial % 5 == 0 ? "%%MatrixMarket array\n" : "";
    for (std::size_t i = random.below(24); i > 0; --i) text += words[random.below(words.size())];
    try {
      graphs += from_text(text).matrix(0).empty() ? 0 : 1;
    } catch (const Error& error) {
      EXPECT_EQ(error.status(), Status::bad_input) << text;
    }
  }
  EXPECT_GT(graphs, 100);
}

}  // namespace
}  // namespace dunlin::test
