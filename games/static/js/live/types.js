/** Types for the JSON that docs/api.md describes. */

/** @import {Position} from "../board/cards.js" */
/**
 * @typedef {object} Player
 * @property {number} id
 * @property {string} name
 * @property {string} label
 * @property {"human" | "bot" | "ghost"} kind
 * @property {boolean} ready
 * @property {boolean} held
 * @property {boolean} away
 * @property {number} seq
 * @property {number} home
 * @property {number} progress
 * @property {"won" | "blocked" | "resigned" | "timeout" | null} result
 * @property {number | null} place
 * @property {"won" | "tied" | "lost" | null} outcome
 * @property {boolean} sure_of_first
 * @property {number | null} time_ms
 * @property {number | null} ended_ms
 * @property {boolean} assisted
 * @property {boolean} only_paused
 * @property {boolean} under_review
 * @property {number} head_start
 * @property {number | null} par_ms
 * @property {number | null} ghost_of the id of the person whose run a ghost plays
 * @property {string | null} profile_url
 * @property {number} [rank] in an event, as the deal stands
 */
/**
 * @typedef {object} Room
 * @property {string} code
 * @property {string} url
 * @property {number | null} host
 * @property {{id: number, label: string, status: "in" | "out" | "left" | "removed"}[]} members
 * @property {boolean} scored
 * @property {"open" | "best_of" | "points"} series
 * @property {number | null} length
 * @property {number} round
 * @property {{id: number, label: string, wins: number, points: number, removed: boolean}[]} scores
 * @property {number[] | null} winners
 */
/**
 * @typedef {object} Race
 * @property {string} code
 * @property {string} url
 * @property {string | null} replay_url
 * @property {{id: number, rating: number, change: number, provisional: boolean}[]} ratings
 * @property {string} game
 * @property {number} goal
 * @property {"waiting" | "countdown" | "running" | "finished" | "cancelled"} status
 * @property {Record<"room" | "hosting" | "options" | "pairing" | "hints" | "pausing" | "instant" | "leaving" | "dated" | "event" | "scheduled" | "duel" | "recorded", boolean>} allows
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
 * @property {number | null} last_call_s
 * @property {number | null} last_call_ms
 * @property {number} closes_ms
 * @property {boolean} handicap
 * @property {boolean} against_person
 * @property {number | null} starts_at
 * @property {number | null} paused_at
 * @property {number | null} finished_at
 * @property {number | null} host
 * @property {boolean} rated
 * @property {boolean} ranked
 * @property {boolean} fastest
 * @property {string | null} day
 * @property {string | null} unranked_reason
 * @property {Player[]} players
 * @property {Room} room
 * @property {string | null} next
 */
/** @typedef {{seq: number, position: Position, start: Position, moves: string[]}} You */
/**
 * What the page knows.
 * @typedef {object} Scene
 * @property {Race} race
 * @property {number | null} myId
 * @property {Player | undefined} me
 * @property {number[]} connected
 * @property {boolean} watched
 */

export {};
