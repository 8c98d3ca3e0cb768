import { Rules } from "../board/rules.js";
import { BoardView } from "../board/view.js";
import { LessonOffer } from "../lesson/offer.js";
import { byId, pageData } from "../lib/dom.js";

const { rules, sample, taught_with: family } = pageData("board-data");
new BoardView(byId("sample"), new Rules(rules)).show(sample);
new LessonOffer(rules.key, family);
