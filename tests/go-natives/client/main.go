// The little of a client that tests need to be a Windows process, for which they have no real one.
//
//	client abandon EXECUTABLE   starts a plugin, prints its handshake, and exits without a word to it
//	client schema ADDRESS       prints the schema of a provider in TF_REATTACH_PROVIDERS
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
)

func main() {
	command := map[string]func(string) error{"abandon": abandon, "schema": printSchema}[os.Args[1]]
	if err := command(os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func abandon(executable string) error {
	plugin := exec.Command(executable)
	stdout, err := plugin.StdoutPipe()
	if err != nil {
		return err
	}
	if err := plugin.Start(); err != nil {
		return err
	}
	handshake, err := bufio.NewReader(stdout).ReadString('\n')
	fmt.Print(handshake)
	return err
}

func printSchema(address string) error {
	var providers map[string]struct{ Addr struct{ String string } }
	if err := json.Unmarshal([]byte(os.Getenv("TF_REATTACH_PROVIDERS")), &providers); err != nil {
		return err
	}
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	client := http.Client{Transport: &http.Transport{Protocols: &protocols}}
	url := "http://" + providers[address].Addr.String + "/tfplugin6.Provider/GetProviderSchema"
	emptyMessage := make([]byte, 5)
	response, err := client.Post(url, "application/grpc", bytes.NewReader(emptyMessage))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(os.Stdout, response.Body)
	return err
}
