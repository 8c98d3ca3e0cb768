from games.daily.attempts import daily_attempts as daily_attempts
