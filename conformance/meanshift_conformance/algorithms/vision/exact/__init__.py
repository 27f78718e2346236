"""The pages on images, pixel by pixel. It shares nothing with the oracle or the judge."""
