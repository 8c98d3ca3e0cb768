/** The shapes of docs/api.md. */

/** @import {Position} from "../board/cards.js" */
/**
 * @typedef {object} Player
 * @property {number} id
 * @property {string} name
 * @property {"human" | "bot" | "ghost"} kind
 * @property {boolean} ready
 * @property {number} seq
 * @property {number} home
 * @property {"won" | "blocked" | "resigned" | "timeout" | null} result
 * @property {number | null} place
 * @property {number | null} time_ms
 * @property {number | null} ended_ms
 * @property {boolean} assisted
 */
/**
 * @typedef {object} Room
 * @property {"open" | "best_of" | "points"} series
 * @property {number | null} length
 * @property {number} round
 * @property {{id: number, name: string, wins: number, points: number}[]} scores
 * @property {number[] | null} winners
 */
/**
 * @typedef {object} Race
 * @property {string} code
 * @property {string} url
 * @property {string} game
 * @property {"waiting" | "countdown" | "running" | "finished" | "cancelled"} status
 * @property {"race" | "quick" | "practice" | "daily" | "challenge"} kind
 * @property {number} version
 * @property {number | null} deal
 * @property {boolean} secret
 * @property {string | null} verdict
 * @property {string | null} difficulty
 * @property {number} seats
 * @property {boolean} autoplay
 * @property {boolean} undo
 * @property {boolean} public
 * @property {boolean} open_boards
 * @property {number} time_limit_s
 * @property {number | null} starts_at
 * @property {number | null} finished_at
 * @property {number | null} host
 * @property {boolean} rated
 * @property {boolean} ranked
 * @property {string | null} unranked_reason
 * @property {Player[]} players
 * @property {Room} room
 * @property {string | null} next
 */
/** @typedef {{seq: number, position: Position, start: Position, moves: string[]}} You */
/** What the page knows. @typedef {{race: Race, me: Player | undefined, connected: number[]}} Scene */

export {};
