// The farm provider on the framework. Its schema is large, and depends on the environment.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"example.com/demo/go-natives/api"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func main() {
	api.Note("start")
	options := providerserver.ServeOpts{Address: "example.com/demo/farm"}
	if err := providerserver.Serve(context.Background(), func() provider.Provider { return &farm{} }, options); err != nil {
		log.Fatal(err)
	}
}

type farm struct{ region string }

func (*farm) Metadata(_ context.Context, _ provider.MetadataRequest, response *provider.MetadataResponse) {
	response.TypeName = "farm"
}

func (*farm) Schema(_ context.Context, _ provider.SchemaRequest, response *provider.SchemaResponse) {
	response.Schema.Attributes = map[string]providerschema.Attribute{
		"region": providerschema.StringAttribute{Optional: true},
	}
}

func (f *farm) Configure(ctx context.Context, request provider.ConfigureRequest, response *provider.ConfigureResponse) {
	var config struct {
		Region types.String `tfsdk:"region"`
	}
	response.Diagnostics.Append(request.Config.Get(ctx, &config)...)
	f.region = config.Region.ValueString()
	api.Note("configure")
}

func (*farm) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (f *farm) Resources(context.Context) []func() resource.Resource {
	resources := []func() resource.Resource{func() resource.Resource { return barn{f} }}
	fields := 300
	if os.Getenv("FARM_EXTRA_FIELD") != "" {
		fields++
	}
	for number := range fields {
		resources = append(resources, func() resource.Resource { return field(number) })
	}
	return resources
}

// field exists only in the state.
type field int

func (f field) Metadata(_ context.Context, _ resource.MetadataRequest, response *resource.MetadataResponse) {
	response.TypeName = fmt.Sprintf("farm_field%d", f)
}

func (f field) Schema(_ context.Context, _ resource.SchemaRequest, response *resource.SchemaResponse) {
	// No test uses this one, so only a request for the whole schema comes here.
	if f == 299 {
		api.Note("schema")
	}
	response.Schema.Description = strings.Repeat("Grass. ", 150)
	response.Schema.Attributes = map[string]schema.Attribute{"crop": schema.StringAttribute{Optional: true}}
}

func (field) Create(_ context.Context, request resource.CreateRequest, response *resource.CreateResponse) {
	response.State.Raw = request.Plan.Raw
}

func (field) Update(_ context.Context, request resource.UpdateRequest, response *resource.UpdateResponse) {
	response.State.Raw = request.Plan.Raw
}

func (field) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (field) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
