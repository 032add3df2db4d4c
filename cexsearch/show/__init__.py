"""Terminal, HTML and LaTeX output."""
