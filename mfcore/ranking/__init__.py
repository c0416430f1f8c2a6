"""From scores to a list. All of it works on arrays, and knows nothing of the model behind them."""
