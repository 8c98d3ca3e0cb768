import { api } from "../lib/api.js";
import { LAST_CALL_S, goToRace, rememberGame } from "../lib/starts.js";
import { OptionsForm } from "../race/options.js";

const options = new OptionsForm(async (values) => {
  await api("POST", "session");
  goToRace(await api("POST", "races", values));
});
rememberGame(options.form);
options.field("public").checked ||= new URLSearchParams(location.search).has("public");
options.field("last_call_s").value = String(LAST_CALL_S);
