"""The typed records that are stored or sent: cases, protocol messages and reports."""
