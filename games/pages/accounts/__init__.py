"""The pages of accounts. Unlike the other pages, these take forms."""
