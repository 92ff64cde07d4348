// The farm provider on SDKv2, with the habits of aws that make its plans hard to edit.
package main

import (
	"context"
	"errors"

	"example.com/demo/go-natives/api"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/structure"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)

func main() {
	api.Note("start")
	plugin.Serve(&plugin.ServeOpts{ProviderFunc: func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"farm_barn": barn()}}
	}})
}

func barn() *schema.Resource {
	texts := &schema.Schema{Type: schema.TypeString}
	door := &schema.Resource{Schema: map[string]*schema.Schema{
		"labels": {Type: schema.TypeMap, Optional: true, Elem: texts},
	}}
	return &schema.Resource{
		CreateContext: write,
		UpdateContext: write,
		ReadContext:   read,
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return diag.FromErr(api.Delete(d.Id()))
		},
		CustomizeDiff: planAllTags,
		Schema: map[string]*schema.Schema{
			"name":        {Type: schema.TypeString, Required: true, ForceNew: true},
			"zone":        {Type: schema.TypeString, Optional: true, ForceNew: true},
			"description": {Type: schema.TypeString, Optional: true},
			"secret":      {Type: schema.TypeString, Optional: true, Sensitive: true},
			// What a StateFunc is given travels to the apply in private data.
			"pattern": {Type: schema.TypeString, Optional: true, StateFunc: normalize},
			"tags": {
				Type: schema.TypeMap, Optional: true, Elem: texts,
				ValidateDiagFunc: validation.MapValueLenBetween(0, 20),
			},
			"tags_all": {Type: schema.TypeMap, Optional: true, Computed: true, Elem: texts},
			"door":     {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: door},
		},
	}
}

func normalize(pattern any) string {
	normal, _ := structure.NormalizeJsonString(pattern)
	return normal
}

// The API gets tags_all, which an empty value makes unknown.
func planAllTags(_ context.Context, d *schema.ResourceDiff, _ any) error {
	api.Note("plan")
	if !d.GetRawPlan().GetAttr("tags").IsWhollyKnown() {
		return d.SetNewComputed("tags_all")
	}
	tags := d.Get("tags").(map[string]any)
	for _, value := range tags {
		if value == "" && d.HasChange("tags") {
			return d.SetNewComputed("tags_all")
		}
	}
	return d.SetNew("tags_all", tags)
}

func write(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	tags := texts(d.Get("tags_all"))
	if configured := d.GetRawConfig().GetAttr("tags"); !d.GetRawPlan().GetAttr("tags_all").IsKnown() {
		tags = map[string]string{}
		if !configured.IsNull() {
			for key, value := range configured.AsValueMap() {
				tags[key] = value.AsString()
			}
		}
	}
	d.SetId(d.Get("name").(string))
	barn := api.Barn{
		Name:        d.Id(),
		Zone:        d.Get("zone").(string),
		Description: d.Get("description").(string),
		Pattern:     d.Get("pattern").(string),
		Secret:      d.Get("secret").(string),
		Tags:        tags,
	}
	if d.Get("door.#") == 1 {
		barn.DoorLabels = texts(d.Get("door.0.labels"))
	}
	if err := api.Put(barn); err != nil {
		return diag.FromErr(err)
	}
	return read(ctx, d, meta)
}

func read(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	barn, err := api.Get(d.Id())
	if barn == nil || err != nil {
		d.SetId("")
		return diag.FromErr(err)
	}
	doors := []any{}
	if barn.DoorLabels != nil {
		doors = append(doors, map[string]any{"labels": barn.DoorLabels})
	}
	return diag.FromErr(errors.Join(
		d.Set("zone", barn.Zone),
		d.Set("description", barn.Description),
		d.Set("pattern", normalize(barn.Pattern)),
		d.Set("secret", barn.Secret),
		d.Set("tags", barn.Tags),
		d.Set("tags_all", barn.Tags),
		d.Set("door", doors),
	))
}

func texts(values any) map[string]string {
	converted := map[string]string{}
	for key, value := range values.(map[string]any) {
		converted[key] = value.(string)
	}
	return converted
}
