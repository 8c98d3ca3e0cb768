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
 * @typedef {object} RunStudy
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
 * @property {string | null} [withheld] why the winning lines are missing
 */

export {};
