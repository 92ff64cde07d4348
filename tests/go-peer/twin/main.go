// The `sampled` provider on terraform-plugin-framework, for the differential test.
// It serves the definitions in the JSON file that TWIN_DEFINITIONS names.
package main

import (
	"context"
	"encoding/json"
	"log"
	"math/big"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

type twin []definition

func (twin) Metadata(_ context.Context, _ provider.MetadataRequest, r *provider.MetadataResponse) {
	r.TypeName = "sampled"
}
func (twin) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (twin) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (twin) DataSources(context.Context) []func() datasource.DataSource                        { return nil }
func (t twin) Resources(context.Context) (all []func() resource.Resource) {
	for _, d := range t {
		all = append(all, func() resource.Resource { return d })
	}
	return all
}

type definition struct {
	Name string
	Root node `json:"schema"`
}

func (d definition) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = d.Name
}

func (d definition) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	attributes, blocks := d.Root.members()
	r.Schema = schema.Schema{Attributes: attributes, Blocks: blocks}
}

func (definition) Create(_ context.Context, q resource.CreateRequest, r *resource.CreateResponse) {
	r.State.Raw = fill(q.Plan.Raw, &r.Diagnostics)
}

func (definition) Update(_ context.Context, q resource.UpdateRequest, r *resource.UpdateResponse) {
	r.State.Raw = fill(q.Plan.Raw, &r.Diagnostics)
}

func (definition) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (definition) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// fill gives every unknown the empty value of its type.
func fill(planned tftypes.Value, diagnostics *diag.Diagnostics) tftypes.Value {
	filled, err := tftypes.Transform(planned, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		var empty any = []tftypes.Value{}
		switch t := v.Type(); {
		case v.IsKnown():
			return v, nil
		case t.Is(tftypes.String):
			empty = ""
		case t.Is(tftypes.Number):
			empty = new(big.Float)
		case t.Is(tftypes.Bool):
			empty = false
		case t.Is(tftypes.Map{}):
			empty = map[string]tftypes.Value{}
		}
		return tftypes.NewValue(v.Type(), empty), nil
	})
	if err != nil {
		diagnostics.AddError("Cannot fill the plan", err.Error())
	}
	return filled
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	var definitions twin
	must(0, json.Unmarshal(must(os.ReadFile(os.Getenv("TWIN_DEFINITIONS"))), &definitions))
	options := providerserver.ServeOpts{Address: "example.com/demo/sampled"}
	must(0, providerserver.Serve(context.Background(), func() provider.Provider { return definitions }, options))
}
