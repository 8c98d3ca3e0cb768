"""A player's daily deals: today's, the result that they share, and the calendar. `races.rooms.hosting` starts one."""
