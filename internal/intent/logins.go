// Package intent decides what a live cluster takes from a run. The stack file
// can ask for another principal or other CAs. The environment, which differs
// from one machine to the next, cannot. It is pure.
package intent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/openshift-azurestack/openshift-azurestack/internal/manifest"
)

// Secret is an operator's Secret, as this run would write it and as the cluster has it.
type Secret struct {
	Operator string
	// Offered has no secret if the deployer signs in with a certificate alone.
	Offered manifest.Login
	// Live is empty if the Secret is gone.
	Live manifest.Login
	// ClientStated and TenantStated say that the stack file gives that part of Offered.
	ClientStated, TenantStated bool
}

// Logins returns what each Secret must hold. Its notes name the clients, and never a secret.
func Logins(secrets []Secret) (logins []manifest.Login, notes []string) {
	var said remarks
	for _, s := range secrets {
		live := s.Live
		if live.ClientID == "" {
			live = standIn(s, secrets)
		}
		login := s.Offered
		switch {
		case strings.EqualFold(login.ClientID, live.ClientID):
			login.ClientID = live.ClientID
			login.Secret = cmp.Or(login.Secret, live.Secret)
		case !s.ClientStated:
			login.ClientID, login.Secret = live.ClientID, live.Secret
			said.add(s.Operator, fmt.Sprintf("keep client %s, although this machine's environment names %s; "+
				"to change it, set credentials.cluster or credentials.clientId in the stack file", live.ClientID, s.Offered.ClientID))
		}
		if !s.TenantStated && live.TenantID != "" {
			login.TenantID = live.TenantID
		}
		if !strings.EqualFold(login.TenantID, s.Offered.TenantID) {
			said.add(s.Operator, fmt.Sprintf("keep tenant %s, although this machine's environment names %s; "+
				"to change it, set credentials.tenantId in the stack file", live.TenantID, s.Offered.TenantID))
		}
		said.add(s.Operator, describe(s.Live, login))
		logins = append(logins, login)
	}
	return logins, said.notes()
}

// standIn is the cluster's login as its other Secrets show it, so that a lost Secret does not let the environment in.
func standIn(lost Secret, secrets []Secret) manifest.Login {
	var first manifest.Login
	for _, other := range secrets {
		if strings.EqualFold(other.Live.ClientID, lost.Offered.ClientID) {
			return other.Live
		}
		if !other.ClientStated && other.Live.ClientID != "" {
			first = cmp.Or(first, other.Live)
		}
	}
	return cmp.Or(first, lost.Offered)
}

// describe words a change, and is empty if there is none.
func describe(before, after manifest.Login) string {
	switch {
	case before.ClientID == "":
		return "are missing, and get client " + after.ClientID
	case before.ClientID != after.ClientID:
		return fmt.Sprintf("change from client %s to client %s", before.ClientID, after.ClientID)
	case before.TenantID != after.TenantID:
		return fmt.Sprintf("stay with client %s, and change from tenant %s to tenant %s", after.ClientID, before.TenantID, after.TenantID)
	case before.Secret != after.Secret:
		return fmt.Sprintf("stay with client %s, and get a new secret for it", after.ClientID)
	}
	return ""
}

// remarks gathers the operators of which the same is said, so that seven Secrets take one line.
type remarks []remark

type remark struct {
	text      string
	operators []string
}

func (r *remarks) add(operator, text string) {
	if text == "" {
		return
	}
	i := slices.IndexFunc(*r, func(said remark) bool { return said.text == text })
	if i < 0 {
		*r = append(*r, remark{text: text, operators: []string{operator}})
	} else if !slices.Contains((*r)[i].operators, operator) {
		(*r)[i].operators = append((*r)[i].operators, operator)
	}
}

func (r remarks) notes() (notes []string) {
	for _, said := range r {
		notes = append(notes, fmt.Sprintf("credentials: the operators' Secrets (%s) %s", strings.Join(said.operators, ", "), said.text))
	}
	return notes
}
