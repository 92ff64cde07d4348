// Compares our .proto with the protocol that terraform-plugin-go was compiled from.
//
// It reads a FileDescriptorSet on stdin, and prints one line for each difference.
package main

import (
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	// Registers the protocol's descriptors.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

func main() {
	found := comparison{differences: map[string]bool{}, visited: map[[2]protoreflect.FullName]bool{}}
	found.services(service(readOurs()), service(protoregistry.GlobalFiles))
	for _, line := range slices.Sorted(maps.Keys(found.differences)) {
		fmt.Println(line)
	}
}

func readOurs() *protoregistry.Files {
	encoded, err := io.ReadAll(os.Stdin)
	check(err)
	var set descriptorpb.FileDescriptorSet
	check(proto.Unmarshal(encoded, &set))
	files, err := protodesc.NewFiles(&set)
	check(err)
	return files
}

func service(files *protoregistry.Files) protoreflect.ServiceDescriptor {
	descriptor, err := files.FindDescriptorByName("tfplugin6.Provider")
	check(err)
	return descriptor.(protoreflect.ServiceDescriptor)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type comparison struct {
	differences map[string]bool
	visited     map[[2]protoreflect.FullName]bool
}

func (c comparison) report(format string, arguments ...any) {
	line := fmt.Sprintf(format, arguments...)
	c.differences[strings.ReplaceAll(line, "tfplugin6.", "")] = true
}

func (c comparison) services(ours, theirs protoreflect.ServiceDescriptor) {
	for i := range theirs.Methods().Len() {
		if name := theirs.Methods().Get(i).Name(); ours.Methods().ByName(name) == nil {
			c.report("only theirs: %s", name)
		}
	}
	for i := range ours.Methods().Len() {
		our := ours.Methods().Get(i)
		their := theirs.Methods().ByName(our.Name())
		if their == nil {
			c.report("only ours: %s", our.Name())
			continue
		}
		if our.IsStreamingClient() != their.IsStreamingClient() || our.IsStreamingServer() != their.IsStreamingServer() {
			c.report("streams differently: %s", our.Name())
		}
		c.messages(our.Input(), their.Input())
		c.messages(our.Output(), their.Output())
	}
}

// Fields are paired by number, as on the wire.
func (c comparison) messages(ours, theirs protoreflect.MessageDescriptor) {
	pair := [2]protoreflect.FullName{ours.FullName(), theirs.FullName()}
	if c.visited[pair] {
		return
	}
	c.visited[pair] = true

	for i := range theirs.Fields().Len() {
		their := theirs.Fields().Get(i)
		if ours.Fields().ByNumber(their.Number()) == nil {
			c.report("only theirs: %s = %d", their.FullName(), their.Number())
		}
	}
	for i := range ours.Fields().Len() {
		our := ours.Fields().Get(i)
		if their := theirs.Fields().ByNumber(our.Number()); their != nil {
			c.fields(our, their)
		} else {
			c.report("only ours: %s.%s = %d", theirs.FullName(), our.Name(), our.Number())
		}
	}
}

func (c comparison) fields(ours, theirs protoreflect.FieldDescriptor) {
	if wireType(ours) != wireType(theirs) {
		c.report("another type: %s is %s, not %s", theirs.FullName(), wireType(theirs), wireType(ours))
		return
	}
	// Only their names tell two fields of one type apart.
	if ours.Name() != theirs.Name() {
		c.report("renamed: %s is our %s", theirs.Name(), ours.Name())
	}
	if ours.Message() != nil {
		c.messages(ours.Message(), theirs.Message())
	}
	if ours.Enum() != nil {
		c.enums(ours.Enum(), theirs.Enum())
	}
}

func wireType(field protoreflect.FieldDescriptor) string {
	switch {
	case field.IsMap():
		return "map"
	case field.IsList():
		return "repeated " + field.Kind().String()
	case field.HasPresence():
		return "optional " + field.Kind().String()
	default:
		return field.Kind().String()
	}
}

// Our values carry their enum's name as a prefix.
func (c comparison) enums(ours, theirs protoreflect.EnumDescriptor) {
	prefix := strings.ToUpper(string(ours.Name())) + "_"
	for i := range theirs.Values().Len() {
		their := theirs.Values().Get(i)
		our := ours.Values().ByNumber(their.Number())
		if our == nil {
			c.report("only theirs: %s = %d", their.FullName(), their.Number())
		} else if string(our.Name()) != prefix+string(their.Name()) {
			c.report("renamed: %s is our %s", their.Name(), our.Name())
		}
	}
	for i := range ours.Values().Len() {
		if our := ours.Values().Get(i); theirs.Values().ByNumber(our.Number()) == nil {
			c.report("only ours: %s.%s = %d", theirs.FullName(), our.Name(), our.Number())
		}
	}
}
