"""The labs' diagrams and figures."""
