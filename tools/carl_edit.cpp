#include "tools/console.h"
#include "tools/records.h"

int main(int argc, char** argv) {
  std::string model;
  std::string out;
  std::vector<std::string> topic_names;
  bool force = false;
  carl::RecordFlags replacements;
  carl::Engine::Edit edit;
  carl::Hardware hardware;

  carl::Command command(
      "carl_edit", "Corrects a model's records, removes nodes, joins or parts people, and names topics.");
  command.add("model", "MODEL", model, "A folder from carl_train");
  command.require("model");
  command.add("--replace", "FILE", replacements.data.papers,
              "Corrected papers, each of which takes the place of the model's records of it");
  command.add("--data", "FIXED.yaml", replacements.data.config,
              "A config whose `data` section names corrected papers, or corrected rows of tables");
  command.add_repeated("--remove", "TYPE:ID", edit.remove,
                       "A node to remove, with its edges; may be repeated");
  command.add("--aliases", "FILE", edit.aliases, "A table that joins or parts authors, venues and papers");
  command.add_repeated("--name-topic", "ID=NAME", topic_names,
                       "Gives a topic a name in place of its label; may be repeated");
  command.add("--new-topics", edit.new_topics, "Finds the topics afresh, with new ids and no names");
  command.add("--out", "MODEL", out, "The folder to write; by default, MODEL itself");
  command.refuse_empty("--out");
  command.add("--force", force, "Lets --out replace another model even if its records are lost");
  replacements.add_settings_to(command);
  command.add_device_flags(hardware);
  return command.run(argc, argv, [&] {
    carl::Console console(stdout);
    edit.replace.data = replacements.dataset();
    for (const std::string& given : topic_names) {
      const std::size_t sign = given.find('=');
      if (sign == std::string::npos)
        throw carl::InputError("write --name-topic as ID=NAME, such as '3=Graph drawing'");
      edit.topic_names.emplace_back(given.substr(0, sign), given.substr(sign + 1));
    }
    carl::edit_folder(model, out.empty() ? model : out, edit, force, hardware, &console);
  });
}
