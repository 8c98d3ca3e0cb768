import { Rules } from "../board/rules.js";
import { BoardView } from "../board/view.js";
import { byId, pageData } from "../lib/dom.js";

const { rules, sample } = pageData("board-data");
new BoardView(byId("sample"), new Rules(rules)).show(sample);
