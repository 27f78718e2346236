module adapter

go 1.22

require (
	github.com/muesli/clusters v0.0.0-20180605185049-a07a36e67d36
	github.com/muesli/kmeans v0.3.1
	wire v0.0.0
)

replace wire => ../../meanshift_conformance/templates/go/wire
