package schema

// Roster enters in the state what a run may make, before it is made. Pulumi records a resource only afterwards,
// so one whose create fails or is killed would be forgotten as soon as the stack file stops asking for it.
type Roster struct {
	// Entries is a set, so that a diff names what comes and goes. Each is one of the kinds below, followed by a name.
	Entries map[string]bool `pulumi:"entries" change:"update"`
}

// The kinds of a Roster's entries.
const (
	// EntryDataDisk has question marks for the random part of a Machine's name.
	EntryDataDisk     = "dataDisk/"
	EntryMachine      = "machine/"
	EntryMachineSet   = "machineSet/"
	EntryPlacement    = "placement/"
	EntryRecords      = "records/"
	EntryResolvers    = "resolvers/"
	EntrySecurityRule = "securityRule/"
	EntryTag          = "tag/"
)

// RosterState counts the Roster's versions. Its maps hold the version in which each entry last came.
type RosterState struct {
	Version int            `pulumi:"version"`
	Current map[string]int `pulumi:"current"`
	Dropped map[string]int `pulumi:"dropped"`
}

// Cleanup removes what a Roster has gained and lost again since a run last got as far as this.
type Cleanup struct {
	API           API    `pulumi:"api" change:"ignore: it only says how to reach the cluster"`
	InfraID       string `pulumi:"infraId" change:"ignore: the Identity fixes it"`
	ResourceGroup string `pulumi:"resourceGroup" change:"ignore: the Identity fixes it"`
	OwnerID       string `pulumi:"ownerId" change:"ignore: the Identity fixes it"`
	// RosterVersion and Dropped are the Roster's outputs.
	RosterVersion int            `pulumi:"rosterVersion" change:"update"`
	Dropped       map[string]int `pulumi:"dropped" change:"ignore: it changes only with the version"`
	Timeout       string         `pulumi:"timeout" change:"ignore: it only bounds a wait"`
}
