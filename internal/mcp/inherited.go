package mcp

import "os"

// Environment returns what a command of the user's inherits: our variables, without those that hold a model's key.
func Environment(keyVariables []string) []string { return withoutModelKeys(os.Environ(), keyVariables) }
