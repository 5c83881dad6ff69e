"""What a campaign starts from: examples, saved failures, and earlier campaigns' evidence."""
