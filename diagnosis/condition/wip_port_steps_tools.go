package condition

var askSubnetManager = do("See whether a subnet manager answers; if none does, start opensm or enable it on a switch",
	"sminfo")
