"""What every other part uses: errors, progress, tokens, wording and the cache."""
