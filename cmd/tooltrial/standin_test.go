package main

import (
	"context"
	"encoding/json"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// standInServer takes the place of npm's filesystem server, so that the manual runs with no download.
// It has that server's names for the tools that the manual mentions, and words of our own.
func standInServer() {
	const schema = `{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`
	server := mcp.NewServer(&mcp.Implementation{Name: "files"}, nil)
	for name, description := range map[string]string{
		"read_file":        "The older way to get a document's contents.",
		"read_text_file":   "Gives what a file holds, as text.",
		"write_file":       "Stores a file in a directory, and will create it if need be.",
		"create_directory": "Will create a directory at a path, and any directory above it.",
		"list_directory":   "Names the entries of a folder.",
		"get_file_info":    "Tells a file's size and dates.",
	} {
		server.AddTool(&mcp.Tool{Name: name, Description: description, InputSchema: json.RawMessage(schema)}, nil)
	}
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
