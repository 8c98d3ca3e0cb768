import { api } from "../lib/api.js";
import { rememberGame } from "../lib/picker.js";
import { goToRace, whileShuffling } from "../lib/starts.js";
import { OptionsForm } from "../race/options.js";

const options = new OptionsForm(async (values) => {
  await api("POST", "session");
  goToRace(await whileShuffling(api("POST", "races", values)));
});
rememberGame(options.form);
options.followGame();
options.field("public").checked ||= new URLSearchParams(location.search).has("public");
