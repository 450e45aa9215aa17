"""What the site sends out: alerts, webhooks and email."""
