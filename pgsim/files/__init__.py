"""The one place that reads what people saved: text, TOML, CSV, names and values."""
