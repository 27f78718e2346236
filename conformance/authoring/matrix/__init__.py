"""Build and judge the real libraries, and record what the site says of each."""
