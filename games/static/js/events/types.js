/** The frames of an event's websocket, as in docs/clubs.md. */

/**
 * @typedef {object} EventState
 * @property {string} code
 * @property {string} name
 * @property {string} game
 * @property {"live" | "window" | "knockout"} format
 * @property {"scheduled" | "running" | "finished" | "cancelled"} status
 * @property {number | null} ends_at
 * @property {number | null} deals
 * @property {number} deal
 * @property {"waiting" | "running" | "closing" | "closed"} deal_status
 * @property {number} deal_starts_at
 * @property {number | null} gives_up_at
 * @property {number} time_limit_s
 * @property {boolean} open_boards
 * @property {number[]} winners
 * @property {number[]} podium
 * @property {number} entrants
 * @property {number} [mark]
 */
/**
 * @typedef {object} RunRow
 * @property {number} id
 * @property {string} label
 * @property {number} place
 * @property {"won" | "blocked" | "resigned" | "timeout" | null} result
 * @property {number | null} time_ms
 * @property {number} progress
 * @property {string} [race] on the big screen, if the event has open boards
 */
/** @typedef {{id: number, label: string, rank: number, points: number, played: number, out_after: number | null}} TableRow */
/**
 * @typedef {object} Frame
 * @property {EventState} event
 * @property {{id: number | null, entered: boolean, out: boolean, next: number | null}} you
 * @property {{count: number, rows: TableRow[]}} table
 * @property {{number: number, count: number, racing: number, rows: RunRow[]}} deal
 */

export {};
