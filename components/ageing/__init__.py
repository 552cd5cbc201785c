"""The ageing model's own views. They import its kernels only when drawn, to keep start-up quick."""
