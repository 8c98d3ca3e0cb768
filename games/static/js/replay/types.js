/**
 * @typedef {object} ReplayPlayer
 * @property {string} name
 * @property {string} kind
 * @property {"won" | "blocked" | "resigned" | "timeout"} result
 * @property {number} place
 * @property {string[]} moves
 * @property {number[]} times_ms
 * @property {number | null} ended_ms
 * @property {boolean} assisted
 */
/** @typedef {{game: string, deal: number | null, start?: object, autoplay: boolean, undo: boolean, players: ReplayPlayer[]}} Replay */
/**
 * @typedef {object} Mark
 * @property {"lost" | "wasted"} kind
 * @property {number} seq
 * @property {number} time_ms
 * @property {number | null} until_seq
 * @property {number} wasted
 * @property {string[]} better
 */
/**
 * @typedef {object} TurningPoint
 * @property {"lost" | "undone" | "lead" | "throughout" | "finish" | "stopped"} kind
 * @property {number} winner
 * @property {number} player
 * @property {number} seq
 * @property {number} time_ms
 * @property {number} cost_ms
 */
/**
 * @typedef {object} RunStudy
 * @property {Mark[]} marks
 * @property {{thinking_ms: number, moving_ms: number, undone_ms: number}} time_split
 * @property {{seq: number, from_ms: number, duration_ms: number}[]} thinks
 * @property {string} verdict
 * @property {{seq: number, move: string, time_ms: number, winning_line: string[]} | null} losing_move
 */
/**
 * @typedef {object} Study
 * @property {RunStudy[]} players
 * @property {{time_ms: number, player: number}[]} lead_changes
 * @property {string} verdict
 * @property {string[]} solution
 * @property {TurningPoint | null} turning_point
 * @property {boolean} all_marked
 * @property {string | null} [withheld] why the winning lines are missing
 */

export {};
