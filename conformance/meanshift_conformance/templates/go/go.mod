module adapter

go 1.22

require wire v0.0.0

replace wire => ./wire
