"""The pictures that links unfurl with. None shows a card of a deal, so none can give one away."""
