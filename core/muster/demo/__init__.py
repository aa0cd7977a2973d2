"""A throwaway home of invented history, for trying Muster without any logs."""
