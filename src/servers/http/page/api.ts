const token = new URLSearchParams(location.search).get('token');

export async function load<Data>(path: string): Promise<Data> {
  const response = await fetch(`/api/${path}`, { headers: { authorization: `Bearer ${token}` } }).catch(() => {
    throw new Error('The server does not answer. Start it again with: cli-switch serve');
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error.message);
  return body;
}
