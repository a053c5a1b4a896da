"""The mathematics of the labs. It works on plain numbers, and knows no engine."""
