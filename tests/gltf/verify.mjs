// Holds `mdlrt export` to two independent readers. scripts/test-gltf runs it.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import validator from "gltf-validator";
import { AnimationMixer, Box3, LoopOnce, Matrix4, Quaternion, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const MOST_STRAY = 0.005; // Of the model's size.
const MOST_RADIANS = 0.01;
const LEAST_METRES = 0.1; // The size of a model that is one point, as a camera is.
const GOLDEN = 0.6180339887; // Its multiples spread evenly, and fall on no frame.
const TIMES_IN_CLIP = 4;

const { values: flags, positionals } = parseArgs({
    allowPositionals: true,
    options: {
        clips: { type: "string", default: "12" },
        game: { type: "string", multiple: true, default: [] },
        default: { type: "string", multiple: true, default: [] },
    },
});
const games = flags.game.flatMap((game) => ["--game", game]);
const output = path.join(path.dirname(fileURLToPath(import.meta.url)), `${process.pid}.glb`);
const totals = { files: 0, clips: 0, poses: 0, failed: 0, skipped: 0, stray: 0, radians: 0 };

function run(program, ...words) {
    const done = spawnSync(program, [...words, ...games], { encoding: "utf8", maxBuffer: 1 << 28 });
    if (done.status !== 0) throw new Error(`${words[0]}: ${done.error ?? done.stderr.trim().split("\n").at(-1)}`);
    return done.stdout;
}

const poseOf = (file, ...words) => JSON.parse(run(process.env.MDLRT_POSE ?? process.env.MDLRT, "pose", file, ...words));

function filesIn(place) {
    if (!fs.statSync(place).isDirectory()) return [place];
    const inside = fs.readdirSync(place).sort().flatMap((name) => filesIn(path.join(place, name)));
    return inside.filter((file) => /\.(mdl|lyt)$/i.test(file));
}

async function exported(file, ...words) {
    run(process.env.MDLRT, "export", file, output, ...words);
    const bytes = new Uint8Array(fs.readFileSync(output));
    const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
    const error = issues.messages.find((issue) => issue.severity === 0);
    if (error) throw new Error(`the validator finds ${issues.numErrors}, as ${error.pointer}: ${error.message}`);
    // Node has no image decoder, and the validator has read the pictures.
    const loader = new GLTFLoader().register(() => ({ name: "no_pictures", loadTexture: async () => null }));
    return loader.parseAsync(bytes.buffer, "");
}

/** The model's own nodes by their names in the file. Those of a model that it carries are passed over. */
async function nodesByName(gltf) {
    const { json } = gltf.parser;
    const objects = await gltf.parser.getDependencies("node");
    const nodes = new Map();
    const visit = (index) => {
        const { name = "", children = [], extras, mesh } = json.nodes[index];
        if (extras?.chain) return;
        const object = objects[index];
        // three.js splits a mesh by material, and each part has all its vertices.
        const part = [object, ...object.children, ...object.children.flatMap((child) => child.children)].find(
            (each) => each.isMesh && (each === object || !objects.includes(each)),
        );
        nodes.set(name, [...(nodes.get(name) ?? []), { object, part: mesh === undefined ? null : part }]);
        children.forEach(visit);
    };
    json.nodes[json.scenes[0].nodes[0]].children?.forEach(visit);
    return nodes;
}

function summarise(part, toModel) {
    const toPlace = new Matrix4().multiplyMatrices(toModel, part.matrixWorld);
    const box = new Box3(), sum = new Vector3(), vertex = new Vector3();
    const { count } = part.geometry.attributes.position;
    for (let index = 0; index < count; ++index) {
        part.getVertexPosition(index, vertex).applyMatrix4(toPlace);
        box.expandByPoint(vertex);
        sum.add(vertex);
    }
    return { centroid: sum.divideScalar(count), min: box.min, max: box.max };
}

/** Names may repeat, so a bone or a mesh is compared with the nearest of its name. */
function compare(gltf, nodes, pose, size, when) {
    gltf.scene.updateMatrixWorld(true);
    const root = gltf.scene.children[0];
    const toModel = root.matrixWorld.clone().invert();
    const demand = (what, value, most, total) => {
        if (!(value <= most)) throw new Error(`${when}: ${what} is off by ${value.toPrecision(3)}`);
        totals[total] = Math.max(totals[total], value);
    };
    const stray = (seen, wanted) => seen.distanceTo(new Vector3(...wanted)) / size;
    for (const { name, position, orientation: [w, x, y, z] } of pose.bones) {
        const objects = (nodes.get(name) ?? []).map((node) => node.object);
        const placeOf = (object) => object.getWorldPosition(new Vector3()).applyMatrix4(toModel);
        const turnOf = (object) => (object === root ? new Quaternion() : turnOf(object.parent).multiply(object.quaternion));
        const wanted = new Quaternion(x, y, z, w).normalize();
        demand(`the place of ${name}`, Math.min(...objects.map((each) => stray(placeOf(each), position))), MOST_STRAY, "stray");
        demand(`the turn of ${name}`, Math.min(...objects.map((each) => turnOf(each).normalize().angleTo(wanted))), MOST_RADIANS, "radians");
    }
    for (const [name, named] of nodes) {
        for (const { part } of named.filter((node) => node.part !== null)) {
            const seen = summarise(part, toModel);
            const strays = pose.meshes
                .filter((mesh) => mesh.name === name)
                .map((mesh) => Math.max(...Object.keys(seen).map((key) => stray(seen[key], mesh[key]))));
            demand(`the mesh ${name}`, Math.min(...strays), MOST_STRAY, "stray");
        }
    }
    ++totals.poses;
}

function sizeOf(pose, metresPerUnit) {
    const solid = pose.meshes.filter((mesh) => String(mesh.min) !== String(mesh.max));
    const points = solid.length ? solid.flatMap((mesh) => [mesh.min, mesh.max]) : pose.bones.map((bone) => bone.position);
    const box = new Box3().setFromPoints(points.map((point) => new Vector3(...point)));
    return Math.max(box.getSize(new Vector3()).length(), LEAST_METRES / metresPerUnit);
}

async function verifyModel(file, rest) {
    const gltf = await exported(file);
    const nodes = await nodesByName(gltf);
    const root = gltf.parser.json.nodes[0];
    for (const line of gltf.parser.json.extras?.left_out ?? []) if (line.startsWith("clips (")) console.log(`${file} lacks ${line}`);
    const size = sizeOf(rest, root.scale?.[0] ?? 1);
    compare(gltf, nodes, rest, size, "at rest");

    const own = gltf.animations.filter((_, index) => root.extras.chain.includes(gltf.parser.json.animations[index].extras.owner));
    const step = Math.ceil(own.length / (Number(flags.clips) || own.length));
    const mixer = new AnimationMixer(gltf.scene);
    for (const clip of own.filter((_, index) => index % step === 0)) {
        const action = mixer.clipAction(clip).setLoop(LoopOnce).play();
        action.paused = true;
        for (let probe = 0; probe < (clip.duration > 0 ? TIMES_IN_CLIP : 1); ++probe) {
            action.time = Math.fround(clip.duration * ((totals.poses * GOLDEN) % 1));
            mixer.update(0);
            const pose = poseOf(file, `--anim=${clip.name}`, `--time=${action.time}`);
            compare(gltf, nodes, pose, size, `${clip.name} at ${action.time}`);
        }
        action.stop();
        ++totals.clips;
    }

    const flexes = (root.extras.flex_controllers ?? []).flatMap(({ name, max }) => ["--flex", `${name}=${0.7 * max}`]);
    if (flexes.length === 0 || rest.meshes.length === 0) return;
    const flexed = await exported(file, "--no-anims", ...flexes);
    compare(flexed, await nodesByName(flexed), poseOf(file, ...flexes), size, "with flexes");
}

for (const file of (positionals.length ? positionals : flags.default).flatMap(filesIn)) {
    let readable = false;
    try {
        const rest = /\.lyt$/i.test(file) ? null : poseOf(file);
        readable = true;
        await (rest ? verifyModel(file, rest) : exported(file));
        ++totals.files;
    } catch (error) {
        const skipped = !readable || error.message.includes("none of the layout's rooms");
        ++totals[skipped ? "skipped" : "failed"];
        console.log(`${skipped ? "skipped" : "FAILED"} ${file}: ${error.message}`);
    }
}
fs.rmSync(output, { force: true });
console.log(`${totals.files} files passed, ${totals.failed} failed, and ${totals.skipped} could not be loaded`);
console.log(`${totals.poses} poses in ${totals.clips} clips were off by at most ${(100 * totals.stray).toFixed(3)}% ` +
    `of the model's size, and ${totals.radians.toFixed(4)} radians`);
process.exit(totals.failed > 0 || totals.files === 0 ? 1 : 0);
