package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"example.com/demo/go-natives/api"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

type barn struct{ farm *farm }

type barnModel struct {
	Name        string            `tfsdk:"name"`
	Zone        *string           `tfsdk:"zone"`
	Description *string           `tfsdk:"description"`
	Pattern     *string           `tfsdk:"pattern"`
	Secret      *string           `tfsdk:"secret"`
	Tags        map[string]string `tfsdk:"tags"`
	Roof        types.String      `tfsdk:"roof"`
	Region      types.String      `tfsdk:"region"`
}

func (barn) Metadata(_ context.Context, _ resource.MetadataRequest, response *resource.MetadataResponse) {
	response.TypeName = "farm_barn"
}

func (barn) Schema(_ context.Context, _ resource.SchemaRequest, response *resource.SchemaResponse) {
	replace := []planmodifier.String{stringplanmodifier.RequiresReplace()}
	response.Schema.Attributes = map[string]schema.Attribute{
		"name":        schema.StringAttribute{Required: true, PlanModifiers: replace},
		"zone":        schema.StringAttribute{Optional: true, PlanModifiers: replace},
		"description": schema.StringAttribute{Optional: true},
		"pattern":     schema.StringAttribute{Optional: true},
		"secret":      schema.StringAttribute{Optional: true, Sensitive: true},
		"tags":        schema.MapAttribute{Optional: true, ElementType: types.StringType},
		"roof": schema.StringAttribute{
			Optional: true, Computed: true,
			Validators: []validator.String{stringvalidator.OneOf("thatch", "tin")},
		},
		"region": schema.StringAttribute{Computed: true},
	}
}

func (b barn) Create(ctx context.Context, request resource.CreateRequest, response *resource.CreateResponse) {
	b.write(ctx, request.Plan, &response.State, &response.Diagnostics)
}

func (b barn) Update(ctx context.Context, request resource.UpdateRequest, response *resource.UpdateResponse) {
	b.write(ctx, request.Plan, &response.State, &response.Diagnostics)
}

func (b barn) write(ctx context.Context, plan tfsdk.Plan, state *tfsdk.State, diagnostics *diag.Diagnostics) {
	var model barnModel
	diagnostics.Append(plan.Get(ctx, &model)...)
	model.Region = types.StringValue(b.farm.region)
	if model.Roof.IsUnknown() {
		model.Roof = types.StringValue("thatch")
	}
	misbehave(ctx, text(model.Description))
	report(diagnostics, api.Put(api.Barn{
		Name:        model.Name,
		Zone:        text(model.Zone),
		Description: text(model.Description),
		Pattern:     text(model.Pattern),
		Secret:      text(model.Secret),
		Region:      b.farm.region,
		Tags:        model.Tags,
	}))
	diagnostics.Append(state.Set(ctx, model)...)
}

func misbehave(ctx context.Context, how string) {
	switch how {
	case "crash":
		panic("the roof fell in")
	case "chatter":
		tflog.Info(ctx, "raising the barn", map[string]any{"beams": 12})
		fmt.Println(strings.Repeat("hay ", 50_000))
	case "wait":
		api.Note("waiting")
		<-ctx.Done()
	case "look around":
		folder, _ := os.Getwd()
		_ = api.Put(api.Barn{Name: "surroundings", Zone: folder, Secret: os.Getenv("FARM_KEY")})
	}
}

func (b barn) Read(ctx context.Context, request resource.ReadRequest, response *resource.ReadResponse) {
	var name string
	response.Diagnostics.Append(request.State.GetAttribute(ctx, path.Root("name"), &name)...)
	stored, err := api.Get(name)
	report(&response.Diagnostics, err)
	if stored == nil {
		response.State.RemoveResource(ctx)
		return
	}
	var model barnModel
	response.Diagnostics.Append(request.State.Get(ctx, &model)...)
	model.Zone = optional(stored.Zone)
	model.Description = optional(stored.Description)
	model.Pattern = optional(stored.Pattern)
	model.Region = types.StringValue(b.farm.region)
	if model.Tags != nil || len(stored.Tags) > 0 {
		model.Tags = stored.Tags
	}
	response.Diagnostics.Append(response.State.Set(ctx, model)...)
}

func (barn) Delete(ctx context.Context, request resource.DeleteRequest, response *resource.DeleteResponse) {
	var model barnModel
	response.Diagnostics.Append(request.State.Get(ctx, &model)...)
	report(&response.Diagnostics, api.Delete(model.Name))
}

func (barn) ImportState(ctx context.Context, request resource.ImportStateRequest, response *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("name"), request, response)
}

func report(diagnostics *diag.Diagnostics, err error) {
	if err != nil {
		diagnostics.AddError("The API failed", err.Error())
	}
}

func text(value *string) string {
	if value == nil {
		return ""
	}
	return *value
}

func optional(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}
