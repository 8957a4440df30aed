//go:build linux

package main

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"strconv"

	"golang.org/x/sync/errgroup"
)

// postBodies is the bare client: net/http, posting ready bytes and reading the replies.
func postBodies(url, file, count string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	total, err := strconv.Atoi(count)
	if err != nil {
		return err
	}
	bodies := bytes.Split(bytes.TrimSpace(text), []byte("\n"))
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: concurrency}}
	header := http.Header{
		"Content-Type":  {"application/json"},
		"Accept":        {"application/json"},
		"Authorization": {"Bearer " + key},
	}
	var group errgroup.Group
	for worker := range concurrency {
		group.Go(func() error {
			for i := worker; i < total; i += concurrency {
				if err := post(client, url, header, bodies[i%len(bodies)]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func post(client *http.Client, url string, header http.Header, body []byte) error {
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.ReadAll(response.Body)
	return err
}
