package names

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A change to these would replace every resource of every stack.
func TestNamesNeverChange(t *testing.T) {
	c := InfraID("5ca1ab1e-0000-4000-8000-000000000001", "example.test", "demo")
	assert.Equal(t, Cluster("demo-ftqnk"), c)
	assert.Equal(t, "demoftqnksa", c.StorageAccount())
	assert.Equal(t, "abcdefghijklmnopq12345sa", Cluster("abcdefghijklmnopqrstu-12345").StorageAccount())
}

func TestEveryNameFitsItsRule(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	accounts := map[string]string{}
	for range 2000 {
		name := "a"
		for range random.IntN(62) {
			name += string("abcxyz019--"[random.IntN(11)])
		}
		c := InfraID("sub", "example.com", name)
		require.Regexp(t, `^[a-z](-?[a-z0-9])*$`, string(c))
		require.LessOrEqual(t, len(c), MaxInfraID)
		require.Equal(t, c, InfraID("SUB", "Example.COM", strings.ToUpper(name)))
		require.Regexp(t, `^[a-z0-9]{3,24}$`, c.StorageAccount())
		require.LessOrEqual(t, len(c.Machine(strings.Repeat("p", MaxPool), 699)), 63)
		if other, taken := accounts[c.StorageAccount()]; taken {
			require.Equal(t, name, other, "two clusters share an account name")
		}
		accounts[c.StorageAccount()] = name
	}
}
