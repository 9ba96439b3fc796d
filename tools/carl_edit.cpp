#include "tools/console.h"
#include "tools/records.h"

int main(int argc, char** argv) {
  std::string model;
  std::string out;
  bool force = false;
  carl::RecordFlags replacements;
  carl::Engine::Edit edit;
  carl::Hardware hardware;

  carl::Command command("carl_edit", "Corrects a model's records, removes nodes, and joins or parts people.");
  command.add("model", "MODEL", model, "A folder from carl_train");
  command.require("model");
  command.add("--replace", "FILE", replacements.data.papers,
              "Corrected papers, each of which takes the place of the model's records of it");
  command.add("--data", "FIXED.yaml", replacements.data.config,
              "A config whose `data` section names corrected papers, or corrected rows of tables");
  command.add_repeated("--remove", "TYPE:ID", edit.remove,
                       "A node to remove, with its edges; may be repeated");
  command.add("--aliases", "FILE", edit.aliases, "A table that joins or parts authors, venues and papers");
  command.add("--out", "MODEL", out, "The folder to write; by default, MODEL itself");
  command.refuse_empty("--out");
  command.add("--force", force, "Lets --out replace another model even if its records are lost");
  replacements.add_settings_to(command);
  command.add_device_flags(hardware);
  return command.run(argc, argv, [&] {
    carl::Console console(stdout);
    edit.replace.data = replacements.dataset();
    carl::edit_folder(model, out.empty() ? model : out, edit, force, hardware, &console);
  });
}
