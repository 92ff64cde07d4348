// Package api is the API of the two farm providers: one JSON file for each barn, in the folder $FARM_API.
package api

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Barn is replaced whole by each write, as many real APIs do with a map.
type Barn struct {
	Name        string            `json:"name"`
	Zone        string            `json:"zone"`
	Description string            `json:"description"`
	Pattern     string            `json:"pattern"`
	Secret      string            `json:"secret"`
	Region      string            `json:"region"`
	Tags        map[string]string `json:"tags"`
	DoorLabels  map[string]string `json:"door_labels"`
}

func path(name string) string {
	return filepath.Join(os.Getenv("FARM_API"), name)
}

// Get gives nil for a barn that does not exist.
func Get(name string) (*Barn, error) {
	text, err := os.ReadFile(path(name + ".json"))
	if os.IsNotExist(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var barn Barn
	return &barn, json.Unmarshal(text, &barn)
}

func Put(barn Barn) error {
	if barn.Tags == nil {
		barn.Tags = map[string]string{}
	}
	text, err := json.Marshal(barn)
	if err != nil {
		return err
	}
	return os.WriteFile(path(barn.Name+".json"), text, 0o644)
}

func Delete(name string) error {
	return os.Remove(path(name + ".json"))
}

// Note tells a test what this process has done.
func Note(event string) {
	file, err := os.OpenFile(path("events"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	fmt.Fprintln(file, event, os.Getpid())
}
