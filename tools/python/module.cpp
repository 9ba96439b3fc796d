// carl._native: the public C++ interface, for the Python package beside this file. carl/_native.pyi names the
// arguments.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "tools/python/calls.h"
#include "tools/python/rows.h"
#include "tools/python/serving.h"

namespace carl::python {
namespace {

using namespace nb::literals;
using Text = const std::string&;
using Texts = const std::vector<std::string>&;
using Time = std::optional<double>;
using Count = std::optional<std::int64_t>;
using Search = Engine::Search;

nb::tuple rows_of(const Engine::Results& results, Reasons reasons) {
  return nb::make_tuple(rows_of_hits(results.hits, reasons), texts_of(results.notes), text_of(results.query),
                        text_of(results.fault), results.fits);
}

nb::tuple rows_of(const Engine::Results& results, bool details) {
  return rows_of(results, details ? Reasons::in_parts : Reasons::as_text);
}

nb::tuple sheet_of(const ScoreSheet& sheet) {
  return nb::make_tuple(text_of(sheet.table), text_of(sheet.json));
}

EdgeTest with_data(EdgeTest test, nb::handle inputs) {
  test.data = dataset_of(inputs);
  return test;
}

void bind_options(nb::module_& module) {
  nb::class_<Hardware>(module, "Hardware").def(nb::init<std::string, int>(), "device"_a, "threads"_a);
  nb::class_<Engine::NewNode>(module, "NewNode")
      .def(nb::init<std::string, std::string, std::string, std::string, Time,
                    decltype(Engine::NewNode::edges)>(),
           "type"_a, "id"_a, "name"_a, "text"_a, "time"_a.none(), "edges"_a);
  nb::class_<Search>(module, "Search")
      .def(nb::init<std::string, std::int64_t, decltype(Search::among), std::int64_t, Time, bool, Time,
                    std::vector<std::string>, std::string, bool, std::string>(),
           "type"_a, "k"_a, "among"_a.none(), "min_links"_a, "since"_a.none(), "exclude_linked"_a,
           "before"_a.none(), "unlike"_a, "rank"_a, "anonymous"_a, "relation"_a)
      .def_rw("about", &Search::about)
      .def_rw("topics", &Search::topics)
      .def_rw("venues", &Search::venues)
      .def_rw("institutions", &Search::institutions)
      .def_rw("abstracts", &Search::abstracts);
  nb::class_<EdgeTest>(module, "EdgeTest")
      .def(
          "__init__",
          [](EdgeTest* test, Time split, std::int64_t hold_out, Texts tasks, Texts relations,
             std::int64_t seed,
             Text method) { new (test) EdgeTest{{}, split, hold_out, tasks, relations, seed, method}; },
          "split"_a.none(), "hold_out"_a, "tasks"_a, "relations"_a, "seed"_a, "method"_a);
}

void bind_contents(nb::class_<Engine>& type) {
  type.def("dimensions", &Engine::dimensions)
      .def("types", &Engine::types)
      .def("table_settings", &Engine::table_settings)
      .def("ids", [](const Engine& engine, Text of) { return texts_of(engine.ids(of)); })
      .def("names", [](const Engine& engine, Text of) { return texts_of(engine.names(of)); })
      .def("vectors",
           [](const Engine& engine, Text of) {
             return nb::ndarray<nb::numpy, const float, nb::ndim<2>>(
                 engine.vectors(of), {engine.ids(of).size(), static_cast<std::size_t>(engine.dimensions())},
                 nb::find(engine));
           })
      .def("vector_of",
           [](const Engine& engine, Text node, nb::handle watcher) {
             return matrix_of(watched(watcher, [&](Reporter* told) { return engine.vector_of(node, told); }),
                              engine.dimensions());
           })
      .def("table",
           [](const Engine& engine, Text name, nb::handle watcher) {
             return table_of(watched(watcher, [&](Reporter* told) { return engine.table(name, told); }));
           })
      .def("save", [](const Engine& engine, Text folder, bool force) {
        without_gil([&] { engine.save(folder, force); });
      });
}

void bind_new_nodes(nb::class_<Engine>& type) {
  type.def("embed_text",
           [](const Engine& engine, Text text, Text of, nb::handle watcher) {
             return matrix_of(
                 watched(watcher,
                         [&](Reporter* told) { return engine.embed_text(text, of, {}, told).values; }),
                 engine.dimensions());
           })
      .def("embed_texts",
           [](const Engine& engine, Texts texts, Text of, nb::handle watcher) {
             return matrix_of(
                 watched(watcher, [&](Reporter* told) { return engine.embed_texts(texts, of, told); }),
                 engine.dimensions());
           })
      .def("embed",
           [](const Engine& engine, nb::handle inputs, Text method, nb::handle watcher) {
             const Engine::Records records = records_of(inputs);
             nb::list all;
             for (auto& [of, ids, values] :
                  watched(watcher, [&](Reporter* told) { return engine.embed(records, {method}, told); }))
               all.append(
                   nb::make_tuple(of, texts_of(ids), matrix_of(std::move(values), engine.dimensions())));
             return all;
           })
      .def("edited",
           [](const Engine& engine, nb::handle inputs, Texts remove, Text aliases,
              const std::vector<std::pair<std::string, std::string>>& topic_names, bool new_topics,
              nb::handle watcher) {
             const Engine::Edit edit{records_of(inputs), remove, aliases, topic_names, new_topics};
             return watched(watcher, [&](Reporter* told) { return engine.edited(edit, told); });
           })
      .def("extended", [](const Engine& engine, nb::handle inputs, Text method, nb::handle watcher) {
        const Engine::Records records = records_of(inputs);
        return watched(watcher, [&](Reporter* told) { return engine.extended(records, method, told); });
      });
}

using Asked = std::tuple<std::string, std::vector<std::string>, std::vector<std::string>>;

/// Gives `visit` the results, without the GIL.
void search_each(const Engine& engine, const Asked& asked, Search search, bool reasons, nb::handle watcher,
                 const std::function<void(Engine::Results)>& visit) {
  search.details = reasons;
  const auto queries = std::make_from_tuple<Engine::Queries>(asked);
  watched(watcher, [&](Reporter* told) {
    engine.search_each(queries, search, visit, told);
    return nullptr;
  });
}

nb::list search_each_as_rows(const Engine& engine, const Asked& asked, const Search& search, bool reasons,
                             nb::handle watcher) {
  std::vector<Engine::Results> all;
  search_each(engine, asked, search, reasons, watcher,
              [&](Engine::Results one) { all.push_back(std::move(one)); });
  return list_of(all, [&](const Engine::Results& one) {
    return rows_of(one, reasons ? Reasons::in_parts : Reasons::none);
  });
}

/// The queries' labels and faults, the type of the results, and the number, rows and scores of each query's.
nb::tuple search_each_as_arrays(const Engine& engine, const Asked& asked, const Search& search,
                                nb::handle watcher) {
  std::vector<std::string> labels, faults;
  std::string type;
  std::vector<std::int64_t> counts, rows;
  std::vector<float> scores;
  search_each(engine, asked, search, false, watcher, [&](Engine::Results one) {
    labels.push_back(std::move(one.query));
    if (!one.fault.empty()) faults.push_back(std::move(one.fault));
    if (!one.hits.empty()) type = one.hits.front().type;
    counts.push_back(std::ssize(one.hits));
    for (const Engine::Hit& hit : one.hits) {
      rows.push_back(hit.row);
      scores.push_back(hit.score);
    }
  });
  return nb::make_tuple(texts_of(labels), texts_of(faults), type, counts, rows,
                        matrix_of(std::move(scores), 1));
}

void bind_searches(nb::class_<Engine>& type) {
  type.def("search_text",
           [](const Engine& engine, Text text, const Search& search, bool details, nb::handle watcher) {
             return rows_of(
                 watched(watcher, [&](Reporter* told) { return engine.search_text(text, search, told); }),
                 details);
           })
      .def("search_nodes",
           [](const Engine& engine, Texts nodes, const Search& search, bool details, nb::handle watcher) {
             return rows_of(
                 watched(watcher, [&](Reporter* told) { return engine.search_nodes(nodes, search, told); }),
                 details);
           })
      .def("search_vector",
           [](const Engine& engine, const std::vector<float>& vector, const Search& search, bool details,
              nb::handle watcher) {
             return rows_of(
                 watched(watcher, [&](Reporter* told) { return engine.search_vector(vector, search, told); }),
                 details);
           })
      .def("search_records",
           [](const Engine& engine, nb::handle inputs, const Search& search, bool details,
              nb::handle watcher) {
             const Engine::Records records = records_of(inputs);
             const auto search_all = [&](Reporter* told) {
               std::vector<Engine::Results> all;
               engine.search_records(
                   records, search, [&](Engine::Results one) { all.push_back(std::move(one)); }, told);
               return all;
             };
             return list_of(watched(watcher, search_all),
                            [&](const Engine::Results& one) { return rows_of(one, details); });
           })
      .def("search_each_as_rows", search_each_as_rows)
      .def("search_each_as_arrays", search_each_as_arrays)
      .def("score_pairs", [](const Engine& engine,
                             const std::vector<std::pair<std::string, std::string>>& pairs, Text rank,
                             bool details, nb::handle watcher) {
        return rows_of(
            watched(watcher, [&](Reporter* told) { return engine.score_pairs(pairs, rank, true, told); }),
            details);
      });
}

nb::tuple assign(const Engine& engine, nb::handle inputs, Text reviewers, Texts conflicts, Texts bids,
                 std::int64_t per_paper, std::int64_t max_load, Time since, bool anonymous, Text format,
                 Text out, Text keep, Texts roles, nb::handle watcher) {
  const Conference conference{dataset_of(inputs), reviewers, conflicts, bids, per_paper, max_load, since,
                              anonymous,          format,    out,       keep, roles};
  ReviewAssignment round = watched(watcher, [&](Reporter* told) { return engine.assign(conference, told); });
  const auto review = [](const ReviewAssignment::Review& one) {
    return nb::make_tuple(one.paper, one.reviewer, one.score, one.email, one.title, text_of(one.reason));
  };
  const auto conflict = [](const ReviewAssignment::Conflict& one) {
    return nb::make_tuple(one.paper, one.reviewer, one.cause, text_of(one.detail));
  };
  const auto change = [](const ReviewAssignment::Change& one) {
    return nb::make_tuple(one.paper, one.reviewer, one.email, one.change, text_of(one.cause));
  };
  const auto unmatched = [](const ReviewAssignment::Unmatched& one) {
    return nb::make_tuple(text_of(one.file), one.line, text_of(one.entry), one.cause);
  };
  return nb::make_tuple(list_of(round.reviews, review), list_of(round.conflicts, conflict), round.papers,
                        round.reviewers, matrix_of(std::move(round.scores), round.reviewers.size()),
                        texts_of(round.summary), text_of(round.report), list_of(round.changes, change),
                        list_of(round.unmatched, unmatched));
}

nb::tuple draw_map(const Engine& engine, Texts types, std::int64_t max_points, std::int64_t seed,
                   nb::handle watcher) {
  const MapPage page =
      watched(watcher, [&](Reporter* told) { return engine.map({types, max_points, seed}, told); });
  const auto point = [](const MapPage::Point& one) {
    return nb::make_tuple(one.type, text_of(one.id), text_of(one.name), one.x, one.y, one.cluster);
  };
  return nb::make_tuple(text_of(page.html), texts_of(page.summary), list_of(page.points, point),
                        list_of(page.clusters, texts_of));
}

void bind_reports(nb::class_<Engine>& type) {
  type.def("assign", assign, "inputs"_a, "reviewers"_a, "conflicts"_a, "bids"_a, "per_paper"_a, "max_load"_a,
           "coauthors_since"_a.none(), "anonymous"_a, "format"_a, "out"_a, "keep"_a, "roles"_a, "watcher"_a)
      .def("map", draw_map)
      .def("topics",
           [](const Engine& engine, nb::handle watcher) {
             const TopicReport report = watched(watcher, [&](Reporter* told) { return engine.topics(told); });
             const Frame members =
                 watched(watcher, [&](Reporter* told) { return engine.topic_members(told); });
             return nb::make_tuple(table_of(report.topics), table_of(report.years), table_of(report.leaders),
                                   table_of(members), text_of(report.html));
           })
      .def("bibliography",
           [](const Engine& engine, Texts nodes, Text format) {
             return text_of(without_gil([&] { return engine.bibliography(nodes, format); }));
           })
      .def("write",
           [](const Engine& engine, Text word2vec, Text projector, Text tables, Text topics, Texts types,
              nb::handle watcher) {
             watched(watcher, [&](Reporter* told) {
               engine.write({word2vec, projector, "", {types}, tables, topics}, told);
               return nullptr;
             });
           })
      .def("evaluate_edges",
           [](const Engine& engine, nb::handle inputs, const EdgeTest& options, nb::handle watcher) {
             const EdgeTest test = with_data(options, inputs);
             return sheet_of(watched(watcher, [&](Reporter* told) { return engine.evaluate(test, told); }));
           })
      .def("evaluate_edge_file",
           [](const Engine& engine, nb::handle inputs, Text file, Text relation, std::int64_t k,
              nb::handle watcher) {
             const EdgeFileTest test{file, relation, k, {}, dataset_of(inputs).frames};
             return sheet_of(watched(watcher, [&](Reporter* told) { return engine.evaluate(test, told); }));
           })
      .def("evaluate_labels", [](const Engine& engine, nb::handle inputs, Text labels, Text of, Text column,
                                 std::int64_t train, std::int64_t seed, nb::handle watcher) {
        const LabelTest test{labels, of, column, train, seed, {}, dataset_of(inputs).frames};
        return sheet_of(watched(watcher, [&](Reporter* told) { return engine.evaluate(test, told); }));
      });
}

void bind_functions(nb::module_& module) {
  module.def("version", version)
      .def("time_given", time_given)
      .def("spreadsheet_cell", spreadsheet_cell)
      .def("load",
           [](Text folder, const Hardware& hardware) {
             return without_gil([&] { return Engine(folder, hardware); });
           })
      .def(
          "train",
          [](nb::handle inputs, Text preset, Text encoder, Text out, bool resume, bool force,
             Time checkpoint_every, const Engine* start, const Hardware& hardware, nb::handle watcher) {
            Training training{dataset_of(inputs), preset, encoder, out, resume, force, checkpoint_every};
            training.from_engine = start;
            return watched(watcher, [&](Reporter* told) { return Trainer(training, hardware, told).run(); });
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
          nb::arg().none(), nb::arg(), nb::arg())
      .def(
          "dry_run",
          [](nb::handle inputs, Text preset, Text encoder, const Engine* start, const Hardware& hardware,
             nb::handle watcher) {
            Training training{dataset_of(inputs), preset, encoder};
            training.from_engine = start;
            watched(watcher, [&](Reporter* told) {
              Trainer(training, hardware, told).dry_run();
              return nullptr;
            });
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("list_keys", list_keys)
      .def(
          "synthetic_papers",
          [](Text preset, Count papers, Count authors, Count venues, std::int64_t seed) {
            nb::list lines;
            synthetic_papers({preset, papers, authors, venues, seed}, [&](Text line) { lines.append(line); });
            return lines;
          },
          nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg());
}

void bind_evaluations(nb::module_& module) {
  module
      .def("run_experiment",
           [](nb::handle inputs, const EdgeTest& options, Text out, Texts methods, Texts vary, Text preset,
              std::int64_t seeds, const Hardware& hardware, nb::handle watcher) {
             const EdgeTest test = with_data(options, inputs);
             return sheet_of(watched(watcher, [&](Reporter* told) {
               return run_experiment({out, methods, vary, preset, seeds}, test, hardware, told);
             }));
           })
      .def("write_split",
           [](nb::handle inputs, const EdgeTest& options, Text out, const Hardware& hardware,
              nb::handle watcher) {
             const EdgeTest test = with_data(options, inputs);
             watched(watcher, [&](Reporter* told) {
               write_split(test, out, hardware, told);
               return nullptr;
             });
           })
      .def("evaluate_folders",
           [](nb::handle inputs, const EdgeTest& options, Text vectors, Text new_nodes, Text new_authors,
              const Hardware& hardware, nb::handle watcher) {
             const EdgeTest test = with_data(options, inputs);
             return sheet_of(watched(watcher, [&](Reporter* told) {
               return evaluate_folders({vectors, new_nodes, new_authors}, test, hardware, told);
             }));
           })
      .def("evaluate_labels",
           [](nb::handle inputs, Texts folders, Text labels, Text of, Text column, std::int64_t train,
              std::int64_t seed, const Hardware& hardware, nb::handle watcher) {
             const LabelTest test{labels, of, column, train, seed, {}, dataset_of(inputs).frames};
             return sheet_of(watched(
                 watcher, [&](Reporter* told) { return evaluate_folders(folders, test, hardware, told); }));
           });
}

}  // namespace
}  // namespace carl::python

NB_MODULE(_native, module) {
  using namespace carl::python;
  nb::set_leak_warnings(false);  // a notebook keeps its models until it ends
  translate_errors();
  Visit::end_all_at_exit();
  bind_options(module);
  nb::class_<carl::Engine> engine(module, "Engine");
  bind_contents(engine);
  bind_new_nodes(engine);
  bind_searches(engine);
  bind_reports(engine);
  bind_functions(module);
  bind_evaluations(module);
  bind_server(module);
}
